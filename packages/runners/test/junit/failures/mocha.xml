<testsuite name="Mocha Tests" tests="3" failures="0" errors="2" skipped="0" timestamp="Sat, 26 Dec 2026 08:44:51 GMT" time="0.008">
<testcase classname="sum" name="adds" file="/workspace/test/sum.test.js" time="0"/>
<testcase classname="sum" name="compares" file="/workspace/test/sum.test.js" time="0.003"><failure>Expected values to be strictly deep-equal:
+ actual - expected

  {
+   a: 1,
-   a: 2,
    tag: &#x27;&#x3C;b&#x3E; &#x26; &#x22;c&#x22;&#x27;
  }

      + expected - actual

       {
      -  &#x22;a&#x22;: 1
      +  &#x22;a&#x22;: 2
         &#x22;tag&#x22;: &#x22;&#x3C;b&#x3E; &#x26; \&#x22;c\&#x22;&#x22;
       }
      
AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:
+ actual - expected

  {
+   a: 1,
-   a: 2,
    tag: &#x27;&#x3C;b&#x3E; &#x26; &#x22;c&#x22;&#x27;
  }
    at Context.&#x3C;anonymous&#x3E; (test/sum.test.js:4:33)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="sum" name="colours" file="/workspace/test/sum.test.js" time="0"><failure>red ]]&#x3E; &#x26;lt; &#xE9; &#x1F600;
second line
TypeError: red ]]&#x3E; &#x26;lt; &#xE9; &#x1F600;
second line
    at Context.&#x3C;anonymous&#x3E; (test/sum.test.js:5:31)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
</testsuite>
