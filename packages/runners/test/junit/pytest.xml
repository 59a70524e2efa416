<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="1" skipped="2" tests="5" time="0.072" timestamp="2026-12-25T12:46:49.934496+00:00" hostname="judge"><testcase classname="" name="test.test_load" time="0.000"><error message="collection failure">ImportError while importing test module '/workspace/test/test_load.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
test/test_load.py:1: in &lt;module&gt;
    import nope
E   ModuleNotFoundError: No module named 'nope'</error></testcase><testcase classname="test.test_sum" name="test_adds" time="0.001" /><testcase classname="test.test_sum" name="test_breaks" time="0.001"><failure message="assert 0">E   assert 0</failure></testcase><testcase classname="test.test_sum" name="test_x" time="0.001"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="test.test_sum" name="test_later" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/workspace/test/test_sum.py:6: unconditional skip</skipped></testcase></testsuite></testsuites>