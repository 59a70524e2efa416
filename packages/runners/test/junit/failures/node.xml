<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="/workspace/test/load.test.js" time="0.105062" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testsuite name="sum" time="0.003633" disabled="0" errors="0" tests="3" failures="2" skipped="0" hostname="judge">
		<testcase name="adds" time="0.000530" classname="test"/>
		<testcase name="compares" time="0.001956" classname="test" failure="Expected values to be strictly deep-equal:+ actual - expected  {+   a: 1,-   a: 2,    tag: '&lt;b> &amp; &amp;quot;c&amp;quot;'  }">
			<failure type="testCodeFailure" message="Expected values to be strictly deep-equal:+ actual - expected  {+   a: 1,-   a: 2,    tag: '&lt;b> &amp; &amp;quot;c&amp;quot;'  }">
Error [ERR_TEST_FAILURE]: Expected values to be strictly deep-equal:
+ actual - expected

  {
+   a: 1,
-   a: 2,
    tag: '&lt;b> &amp; "c"'
  }
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:
  + actual - expected
  
    {
  +   a: 1,
  -   a: 2,
      tag: '&lt;b> &amp; "c"'
    }
      at TestContext.&lt;anonymous> (/workspace/test/sum.test.js:4:33)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: { a: 1, tag: '&lt;b> &amp; "c"' },
    expected: { a: 2, tag: '&lt;b> &amp; "c"' },
    operator: 'deepStrictEqual'
  }
}
			</failure>
		</testcase>
		<testcase name="colours" time="0.000095" classname="test" failure="[31mred[39m ]]> &amp;lt; é 😀second line">
			<failure type="testCodeFailure" message="[31mred[39m ]]> &amp;lt; é 😀second line">
[Error [ERR_TEST_FAILURE]: [31mred[39m ]]> &amp;lt; é 😀
second line] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: TypeError [Error]: [31mred[39m ]]> &amp;lt; é 😀
  second line
      at TestContext.&lt;anonymous> (/workspace/test/sum.test.js:5:31)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7)
}
			</failure>
		</testcase>
	</testsuite>
	<!-- tests 4 -->
	<!-- suites 1 -->
	<!-- pass 1 -->
	<!-- fail 3 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 224.867605 -->
</testsuites>
