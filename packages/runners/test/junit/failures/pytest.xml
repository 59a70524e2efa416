<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="2" skipped="0" tests="4" time="0.069" timestamp="2026-12-26T08:46:48.784101+00:00" hostname="judge"><testcase classname="" name="test.test_load" time="0.000"><error message="collection failure">#x1B[31mImportError while importing test module '/workspace/test/test_load.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
#x1B[1m#x1B[31m/usr/lib/python3.15/importlib/__init__.py#x1B[0m:88: in import_module
    #x1B[0m#x1B[94mreturn#x1B[39;49;00m _bootstrap._gcd_import(name[level:], package, level)#x1B[90m#x1B[39;49;00m
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^#x1B[90m#x1B[39;49;00m
#x1B[1m#x1B[31mtest/test_load.py#x1B[0m:1: in &lt;module&gt;
    #x1B[0m#x1B[94mimport#x1B[39;49;00m#x1B[90m #x1B[39;49;00m#x1B[04m#x1B[96mnope#x1B[39;49;00m#x1B[90m#x1B[39;49;00m
#x1B[1m#x1B[31mE   ModuleNotFoundError: No module named 'nope'#x1B[0m#x1B[0m</error></testcase><testcase classname="test.test_sum" name="test_adds" time="0.000" /><testcase classname="test.test_sum" name="test_compares" time="0.001"><failure message="assert {'a': 1, 'tag': '&lt;b&gt; &amp; &quot;c&quot;'} == {'a': 2, 'tag': '&lt;b&gt; &amp; &quot;c&quot;'}&#10;  &#10;  Omitting 1 identical items, use -vv to show&#10;  Differing items:&#10;  #x1B[0m{#x1B[33m'#x1B[39;49;00m#x1B[33ma#x1B[39;49;00m#x1B[33m'#x1B[39;49;00m: #x1B[94m1#x1B[39;49;00m}#x1B[90m#x1B[39;49;00m != #x1B[0m{#x1B[33m'#x1B[39;49;00m#x1B[33ma#x1B[39;49;00m#x1B[33m'#x1B[39;49;00m: #x1B[94m2#x1B[39;49;00m}#x1B[90m#x1B[39;49;00m&#10;  Use -v to get more diff">#x1B[0m#x1B[94mdef#x1B[39;49;00m#x1B[90m #x1B[39;49;00m#x1B[92mtest_compares#x1B[39;49;00m():#x1B[90m#x1B[39;49;00m
&gt;       #x1B[94massert#x1B[39;49;00m {#x1B[33m"#x1B[39;49;00m#x1B[33ma#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m: #x1B[94m1#x1B[39;49;00m, #x1B[33m"#x1B[39;49;00m#x1B[33mtag#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m: #x1B[33m'#x1B[39;49;00m#x1B[33m&lt;b&gt; &amp; #x1B[39;49;00m#x1B[33m"#x1B[39;49;00m#x1B[33mc#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m#x1B[33m'#x1B[39;49;00m} == {#x1B[33m"#x1B[39;49;00m#x1B[33ma#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m: #x1B[94m2#x1B[39;49;00m, #x1B[33m"#x1B[39;49;00m#x1B[33mtag#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m: #x1B[33m'#x1B[39;49;00m#x1B[33m&lt;b&gt; &amp; #x1B[39;49;00m#x1B[33m"#x1B[39;49;00m#x1B[33mc#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m#x1B[33m'#x1B[39;49;00m}#x1B[90m#x1B[39;49;00m
#x1B[1m#x1B[31mE       assert {'a': 1, 'tag': '&lt;b&gt; &amp; "c"'} == {'a': 2, 'tag': '&lt;b&gt; &amp; "c"'}#x1B[0m
#x1B[1m#x1B[31mE         #x1B[0m
#x1B[1m#x1B[31mE         Omitting 1 identical items, use -vv to show#x1B[0m
#x1B[1m#x1B[31mE         Differing items:#x1B[0m
#x1B[1m#x1B[31mE         #x1B[0m{#x1B[33m'#x1B[39;49;00m#x1B[33ma#x1B[39;49;00m#x1B[33m'#x1B[39;49;00m: #x1B[94m1#x1B[39;49;00m}#x1B[90m#x1B[39;49;00m != #x1B[0m{#x1B[33m'#x1B[39;49;00m#x1B[33ma#x1B[39;49;00m#x1B[33m'#x1B[39;49;00m: #x1B[94m2#x1B[39;49;00m}#x1B[90m#x1B[39;49;00m#x1B[0m
#x1B[1m#x1B[31mE         Use -v to get more diff#x1B[0m

#x1B[1m#x1B[31mtest/test_sum.py#x1B[0m:4: AssertionError</failure></testcase><testcase classname="test.test_sum" name="test_colours" time="0.000"><failure message="TypeError: #x1B[31mred#x1B[39m ]]&gt; &amp;lt; é 😀&#10;second line">#x1B[0m#x1B[94mdef#x1B[39;49;00m#x1B[90m #x1B[39;49;00m#x1B[92mtest_colours#x1B[39;49;00m():#x1B[90m#x1B[39;49;00m
&gt;       #x1B[94mraise#x1B[39;49;00m #x1B[96mTypeError#x1B[39;49;00m(#x1B[33m"#x1B[39;49;00m#x1B[33m\x1b#x1B[39;49;00m#x1B[33m[31mred#x1B[39;49;00m#x1B[33m\x1b#x1B[39;49;00m#x1B[33m[39m ]]&gt; &amp;lt; é 😀#x1B[39;49;00m#x1B[33m\n#x1B[39;49;00m#x1B[33msecond line#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m)#x1B[90m#x1B[39;49;00m
#x1B[1m#x1B[31mE       TypeError: #x1B[31mred#x1B[39m ]]&gt; &amp;lt; é 😀#x1B[0m
#x1B[1m#x1B[31mE       second line#x1B[0m

#x1B[1m#x1B[31mtest/test_sum.py#x1B[0m:6: TypeError</failure></testcase></testsuite></testsuites>