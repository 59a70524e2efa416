<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="4" failures="3" errors="1" time="0.552">
  <testsuite name="sum" errors="0" failures="3" skipped="0" timestamp="2026-12-26T08:44:52" time="0.33" tests="4">
    <testcase classname="sum adds" name="sum adds" time="0.002">
    </testcase>
    <testcase classname="sum compares" name="sum compares" time="0.004">
      <failure>assert.deepStrictEqual(received, expected)

Expected value to deeply and strictly equal to:
  {&quot;a&quot;: 2, &quot;tag&quot;: &quot;&lt;b&gt; &amp; \&quot;c\&quot;&quot;}
Received:
  {&quot;a&quot;: 1, &quot;tag&quot;: &quot;&lt;b&gt; &amp; \&quot;c\&quot;&quot;}

Difference:

- Expected
+ Received

  Object {
-   &quot;a&quot;: 2,
+   &quot;a&quot;: 1,
    &quot;tag&quot;: &quot;&lt;b&gt; &amp; \&quot;c\&quot;&quot;,
  }
    at Object.deepStrictEqual (/workspace/test/sum.test.js:4:33)
    at Promise.finally.completed (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/workspace/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/workspace/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/workspace/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="sum colours" name="sum colours" time="0">
      <failure>TypeError: red ]]&gt; &amp;lt; é 😀
second line
    at Object.&lt;anonymous&gt; (/workspace/test/sum.test.js:5:31)
    at Promise.finally.completed (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/workspace/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/workspace/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/workspace/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname=" expects" name=" expects" time="0.002">
      <failure>Error: expect(received).toEqual(expected) // deep equality

- Expected  - 1
+ Received  + 1

  Object {
-   &quot;a&quot;: 2,
+   &quot;a&quot;: 1,
  }
    at Object.toEqual (/workspace/test/sum.test.js:6:36)
    at Promise.finally.completed (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/workspace/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/workspace/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/workspace/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/workspace/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
  <testsuite name="test/load.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="test/load.test.js" time="0">
      <error>  ● Test suite failed to run

    Cannot find module &apos;./nope&apos; from &apos;test/load.test.js&apos;

    &gt; 1 | require(&apos;./nope&apos;)
        | ^
      2 |

      at Resolver._throwModNotFoundError (node_modules/jest-resolve/build/index.js:1031:11)
      at Object.require (test/load.test.js:1:1)
</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="test/load.test.js" time="0">
      <failure>{&quot;code&quot;:&quot;MODULE_NOT_FOUND&quot;,&quot;hint&quot;:&quot;&quot;,&quot;requireStack&quot;:[&quot;/workspace/test/load.test.js&quot;],&quot;siblingWithSimilarExtensionFound&quot;:false,&quot;moduleName&quot;:&quot;./nope&quot;,&quot;_originalMessage&quot;:&quot;Cannot find module &apos;./nope&apos; from &apos;test/load.test.js&apos;&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>