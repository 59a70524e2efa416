<?xml version="1.0" encoding="UTF-8"?>
<!-- Written to the form of cargo-nextest's report, not captured from a run. -->
<testsuites name="nextest-run" tests="3" failures="1" errors="0" time="0.031">
    <testsuite name="calc" tests="2" disabled="0" errors="0" failures="1">
        <testcase name="tests::adds" classname="calc" time="0.004">
        </testcase>
        <testcase name="tests::divides" classname="calc" time="0.004">
            <failure type="test failure">attempt to divide by zero</failure>
            <rerunFailure time="0.004" type="test failure">attempt to divide by zero</rerunFailure>
        </testcase>
    </testsuite>
    <testsuite name="calc::api" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="reconnects" classname="calc::api" time="0.005">
            <flakyFailure time="0.004" type="test failure">connection refused</flakyFailure>
        </testcase>
    </testsuite>
</testsuites>
