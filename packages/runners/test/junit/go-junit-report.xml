<?xml version="1.0" encoding="UTF-8"?>
<!-- Written to the form of go-junit-report 2's report, not captured from a run. -->
<testsuites tests="4" errors="3">
	<testsuite name="example.com/calc" tests="2" failures="0" errors="1" id="0" time="0.004">
		<testcase name="TestZero" classname="example.com/calc" time="0.000">
			<system-out><![CDATA[    sum_test.go:8: <failure/> is only text here]]></system-out>
		</testcase>
		<testcase name="TestSum" classname="example.com/calc" time="0.000">
			<error message="No test result found"></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/calc/parse" tests="1" failures="0" errors="1" id="1" time="0.000">
		<testcase name="[build failed]" classname="example.com/calc/parse" time="0.000">
			<error message="Build error"><![CDATA[parse_test.go:6:2: undefined: Parse]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/calc/print" tests="1" failures="0" errors="1" id="2" time="0.003">
		<testcase name="Failure" classname="example.com/calc/print" time="0.000">
			<error message="Runtime error"><![CDATA[panic: not written]]></error>
		</testcase>
	</testsuite>
</testsuites>
