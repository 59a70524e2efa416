<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="5" failures="1" errors="0" time="0.676">
  <testsuite name="sum" errors="0" failures="1" skipped="1" timestamp="2026-12-25T12:47:10" time="0.517" tests="5">
    <testcase classname="sum adds &lt;a&gt; &amp; b" name="sum adds &lt;a&gt; &amp; b" time="0.003">
    </testcase>
    <testcase classname="sum twin" name="sum twin" time="0">
    </testcase>
    <testcase classname="sum twin" name="sum twin" time="0">
    </testcase>
    <testcase classname="sum breaks" name="sum breaks" time="0.001">
      <failure>Error: no
    at Object.&lt;anonymous&gt; (/workspace/test/sum.test.js:1:106)
    at Promise.then.completed (/workspace/node_modules/jest-circus/build/utils.js:298:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/workspace/node_modules/jest-circus/build/utils.js:231:10)
    at _callCircusTest (/workspace/node_modules/jest-circus/build/run.js:316:40)
    at _runTest (/workspace/node_modules/jest-circus/build/run.js:252:3)
    at _runTestsForDescribeBlock (/workspace/node_modules/jest-circus/build/run.js:126:9)
    at _runTestsForDescribeBlock (/workspace/node_modules/jest-circus/build/run.js:121:9)
    at run (/workspace/node_modules/jest-circus/build/run.js:71:3)
    at runAndTransformResultsToJestFormat (/workspace/node_modules/jest-circus/build/legacy-code-todo-rewrite/jestAdapterInit.js:122:21)
    at jestAdapter (/workspace/node_modules/jest-circus/build/legacy-code-todo-rewrite/jestAdapter.js:79:19)
    at runTestInternal (/workspace/node_modules/jest-runner/build/runTest.js:367:16)
    at runTest (/workspace/node_modules/jest-runner/build/runTest.js:444:34)</failure>
    </testcase>
    <testcase classname="sum later" name="sum later" time="0">
      <skipped/>
    </testcase>
    <testcase classname="sum someday" name="sum someday" time="0">
    </testcase>
  </testsuite>
</testsuites>