<testsuites><testsuite name="a"><testcase name="first"/></testsuite></testsuites>
