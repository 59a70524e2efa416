<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="7" failures="2" errors="0" time="0.008084222">
    <testsuite name="test/load.test.js" timestamp="2026-12-25T12:46:53.199Z" hostname="judge" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="test/load.test.js" name="test/load.test.js" time="0">
            <failure message="load" type="Error">
Error: load
 ❯ test/load.test.js:1:7
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="test/sum.test.js" timestamp="2026-12-25T12:46:53.207Z" hostname="judge" tests="6" failures="1" errors="0" skipped="2" time="0.008084222">
        <testcase classname="test/sum.test.js" name="sum &gt; adds &lt;a&gt; &amp; b" time="0.001803947">
        </testcase>
        <testcase classname="test/sum.test.js" name="sum &gt; twin" time="0.000199022">
        </testcase>
        <testcase classname="test/sum.test.js" name="sum &gt; twin" time="0.000138169">
        </testcase>
        <testcase classname="test/sum.test.js" name="sum &gt; breaks" time="0.003585611">
            <failure message="no" type="Error">
Error: no
 ❯ test/sum.test.js:1:106
            </failure>
        </testcase>
        <testcase classname="test/sum.test.js" name="sum &gt; later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="test/sum.test.js" name="sum &gt; someday" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
