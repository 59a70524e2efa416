<?xml version="1.0" encoding="UTF-8"?>
<!-- Written to the form of gotestsum's report, not captured from a run. -->
<testsuites tests="4" failures="2" errors="1" time="0.410000">
	<testsuite tests="4" failures="2" skipped="1" time="0.004000" name="example.com/calc">
		<properties>
			<property name="go.version" value="go1.24.0 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/calc" name="TestSum/negative" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestSum/negative&#xA;    sum_test.go:14: got 3&#xA;</failure>
		</testcase>
		<testcase classname="example.com/calc" name="TestSum" time="0.000000">
			<failure message="Failed" type="">--- FAIL: TestSum (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/calc" name="TestLarge" time="0.000000">
			<skipped message="--- SKIP: TestLarge (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/calc" name="TestSum/positive" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.com/calc/parse">
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;example.com/calc/parse [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
</testsuites>
