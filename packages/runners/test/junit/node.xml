<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="/workspace/test/exit.test.js" time="0.137355" classname="test"/>
	<testcase name="/workspace/test/load.test.js" time="0.136576" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testsuite name="sum" time="0.006865" disabled="0" errors="0" tests="6" failures="1" skipped="2" hostname="judge">
		<testcase name="adds &lt;a> &amp; b" time="0.002035" classname="test"/>
		<testcase name="twin" time="0.000251" classname="test"/>
		<testcase name="twin" time="0.000259" classname="test"/>
		<testcase name="breaks" time="0.000539" classname="test" failure="no">
			<failure type="testCodeFailure" message="no">
[Error [ERR_TEST_FAILURE]: no] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
      at TestContext.&lt;anonymous> (/workspace/test/sum.test.js:1:147)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7)
}
			</failure>
		</testcase>
		<testcase name="later" time="0.000259" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="someday" time="0.000225" classname="test">
			<skipped type="todo" message="true"/>
		</testcase>
	</testsuite>
	<!-- tests 8 -->
	<!-- suites 1 -->
	<!-- pass 4 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 476.713075 -->
</testsuites>
