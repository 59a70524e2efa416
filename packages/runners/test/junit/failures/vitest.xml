<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="5" failures="4" errors="0" time="0.012945097">
    <testsuite name="test/load.test.mjs" timestamp="2026-12-26T08:44:54.079Z" hostname="judge" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="test/load.test.mjs" name="test/load.test.mjs" time="0">
            <failure message="Cannot find module &apos;./nope.js&apos; imported from /workspace/test/load.test.mjs" type="Error">
Error: Cannot find module &apos;./nope.js&apos; imported from /workspace/test/load.test.mjs
 ❯ test/load.test.mjs:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;ERR_MODULE_NOT_FOUND&apos; }
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="test/sum.test.mjs" timestamp="2026-12-26T08:44:54.086Z" hostname="judge" tests="4" failures="3" errors="0" skipped="0" time="0.012945097">
        <testcase classname="test/sum.test.mjs" name="sum &gt; adds" time="0.001059051">
        </testcase>
        <testcase classname="test/sum.test.mjs" name="sum &gt; compares" time="0.007265458">
            <failure message="Expected values to be strictly deep-equal:
+ actual - expected

  {
+   a: 1,
-   a: 2,
    tag: &apos;&lt;b&gt; &amp; &quot;c&quot;&apos;
  }" type="AssertionError">
AssertionError: Expected values to be strictly deep-equal:
+ actual - expected

  {
+   a: 1,
-   a: 2,
    tag: &apos;&lt;b&gt; &amp; &quot;c&quot;&apos;
  }

- Expected
+ Received

  {
-   &quot;a&quot;: 2,
+   &quot;a&quot;: 1,
    &quot;tag&quot;: &quot;&lt;b&gt; &amp; \&quot;c\&quot;&quot;,
  }

 ❯ test/sum.test.mjs:4:33
            </failure>
        </testcase>
        <testcase classname="test/sum.test.mjs" name="sum &gt; colours" time="0.000619575">
            <failure message="[31mred[39m ]]&gt; &amp;lt; é 😀
second line" type="TypeError">
TypeError: red ]]&gt; &amp;lt; é 😀
second line
 ❯ test/sum.test.mjs:5:31
            </failure>
        </testcase>
        <testcase classname="test/sum.test.mjs" name="expects" time="0.002496196">
            <failure message="expected { a: 1 } to deeply equal { a: 2 }" type="AssertionError">
AssertionError: expected { a: 1 } to deeply equal { a: 2 }

- Expected
+ Received

  {
-   &quot;a&quot;: 2,
+   &quot;a&quot;: 1,
  }

 ❯ test/sum.test.mjs:6:36
            </failure>
        </testcase>
    </testsuite>
</testsuites>
