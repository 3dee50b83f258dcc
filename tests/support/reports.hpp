// A small report in each format that `assay import` reads.
#pragma once

#include <array>
#include <string_view>

namespace assay::test {

constexpr std::string_view k_junit_report = R"(<testsuites tests="1" failures="0">
<testsuite name="outer">
<testcase classname="a.B" name="passes" time="1,200.5"><system-out>hi</system-out></testcase>
<testcase classname="a.B" name="fails" time="0,5"><failure message="1 &lt; 2"><![CDATA[at B.java:3]]></failure></testcase>
<testcase classname="a.B" name="throws"><error type="IOException"/></testcase>
<testcase classname="a.B" name="waits"><skipped/></testcase>
<testcase classname="a.B" name="again"><flakyFailure message="once"/></testcase>
<testsuite name="inner"><testcase name="nested"/><testcase name="off" status="disabled"/></testsuite>
</testsuite>
</testsuites>
)";

constexpr std::string_view k_trx_report = R"x(<TestRun name="run">
<Results>
<UnitTestResult testId="1" testName="A.B.C" outcome="Passed" duration="01:02:03.5"/>
<UnitTestResult testId="2" testName="D" outcome="Failed"><InnerResults>
<UnitTestResult testName="D (1)" outcome="Failed"><Output><ErrorInfo><Message>no</Message></ErrorInfo></Output></UnitTestResult>
<UnitTestResult testName="D (2)" outcome="NotExecuted"/>
</InnerResults></UnitTestResult>
</Results>
<TestDefinitions>
<UnitTest id="1"><TestMethod className="A.B, T, Version=1.0" name="C" codeBase="T.dll"/></UnitTest>
<UnitTest id="2"><TestMethod className="A.B" name="D"/></UnitTest>
</TestDefinitions>
<ResultSummary outcome="Failed"><RunInfos><RunInfo><Text>The active test run was aborted.</Text></RunInfo></RunInfos></ResultSummary>
</TestRun>
)x";

constexpr std::string_view k_nunit_report = R"x(<test-run result="Failed">
<test-suite type="TestFixture" fullname="A.B" result="Failed"><failure><message>TearDown</message></failure>
<test-case classname="A.B" name="C(1)" methodname="C" result="Passed" duration="0.1"/>
</test-suite>
</test-run>
)x";

constexpr std::string_view k_go_events = R"({"Action":"run","Package":"p","Test":"TestA"}
{"Action":"run","Package":"p","Test":"TestA/b/c"}
{"Action":"output","Package":"p","Test":"TestA/b/c","Output":"    a_test.go:3: no\n"}
{"Action":"fail","Package":"p","Test":"TestA/b/c","Elapsed":0.1}
{"Action":"fail","Package":"p","Test":"TestA"}
{"Action":"run","Package":"p","Test":"TestD"}
{"Action":"fail","Package":"p"}
{"Action":"build-output","ImportPath":"q","Output":"q/a.go:1:1: no\n"}
{"Action":"fail","Package":"q","FailedBuild":"q"}
# r
r/a.go:1:1: no
FAIL	r [build failed]
)";

constexpr std::string_view k_own_report =
    R"({"type":"result","id":"go:.::TestA::b@2","kind":"test","path":["p","TestA","b"],"verdict":"failed","durationMs":1.5,"expected":"1","actual":"2","stack":[{"file":"a","line":1}]}
{"type":"summary","failed":1,"shard":{"index":1,"count":2,"complete":true,"split":[{"digest":"a"}]}}
)";

constexpr std::string_view k_lcov_report = R"(TN:
SF:a.js
FN:1,f(a, b)
FNDA:3,f(a, b)
DA:1,1e+06,checksum
DA:2,0
BRDA:1,0,0,1
BRDA:1,0,1,-
end_of_record
SF:b.c
FNL:0,4,6
FNA:0,2,g
end_of_record
)";

constexpr std::string_view k_cobertura_report = R"x(<coverage lines-covered="9">
<sources><source>/w</source></sources><packages><package><classes><class name="A" filename="a.py">
<methods><method name="f"><lines><line number="1" hits="2"/></lines></method></methods>
<lines><line number="1" hits="2" condition-coverage="50% (1/2)"/></lines>
</class></classes></package></packages></coverage>
)x";

constexpr std::string_view k_nunit2_report = R"x(<test-results name="T.dll">
<test-suite type="Assembly" name="T.dll" executed="True" result="Failure"><results>
<test-case name="A.B.C(1.5)" executed="True" result="Success" time="0.5"/>
<test-case name="A.B.D" executed="True" result="Error"><failure><message>no</message></failure></test-case>
<test-case name="A.B.E" executed="False" result="Ignored"/>
<test-case name="A.B.F" executed="True" success="False"/>
</results></test-suite>
</test-results>
)x";

constexpr std::string_view k_xunit_report = R"x(<assemblies><assembly name="T.dll">
<errors><error type="fixture-cleanup"><failure><message>late</message></failure></error></errors>
<collection name="c">
<test name="A.B.C(s: \&quot;a\&quot;)" type="A.B" method="C" time="0.5" result="Pass"/>
<test name="A.B.D" type="A.B" method="D" result="Fail"><failure><message>no</message></failure></test>
<test name="A.B.E" type="A.B" method="E" result="Skip"><reason>later</reason></test>
</collection>
</assembly></assemblies>
)x";

constexpr std::string_view k_jest_report = R"({"numFailedTests":1,"testResults":[
{"name":"a.js","status":"failed","assertionResults":[
{"ancestorTitles":["a","b"],"title":"c","status":"failed","failureMessages":["no"]},
{"ancestorTitles":[],"title":"d","status":"todo"}]},
{"name":"b.js","status":"failed","message":"no","assertionResults":[]}]}
)";

constexpr std::string_view k_opencover_report = R"(<CoverageSession><Modules><Module>
<Files><File uid="1" fullPath="A.cs"/></Files>
<Classes><Class><Methods><Method><Name>F</Name><FileRef uid="1"/>
<SequencePoints><SequencePoint vc="2" sl="3"/><SequencePoint vc="0" sl="16707566" fileid="1"/></SequencePoints>
<BranchPoints><BranchPoint vc="0" sl="3" fileid="1"/></BranchPoints>
</Method></Methods></Class></Classes>
</Module></Modules></CoverageSession>
)";

constexpr std::string_view k_go_profile = R"(mode: count
m/a.go:2.11,4.2 2 3
mode: count
m/b.go:5.1,5.9 1 0
)";

inline constexpr std::array k_sample_reports{k_junit_report,     k_trx_report,       k_nunit_report,
                                             k_go_events,        k_own_report,       k_lcov_report,
                                             k_cobertura_report, k_nunit2_report,    k_xunit_report,
                                             k_jest_report,      k_opencover_report, k_go_profile};

}  // namespace assay::test
