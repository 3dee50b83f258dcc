<testsuite name="b"><testcase name="second"/></testsuite>
