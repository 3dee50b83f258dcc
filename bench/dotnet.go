package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const xunitProject = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net10.0</TargetFramework>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Microsoft.NET.Test.Sdk" Version="18.12.0" />
    <PackageReference Include="xunit" Version="2.9.3" />
    <PackageReference Include="xunit.runner.visualstudio" Version="4.0.1" />
  </ItemGroup>
</Project>
`

const testsPerClass = 50

func xunitClass(class int) string {
	source := fmt.Sprintf("using Xunit;\n\nnamespace Shop;\n\npublic class Suite%d\n{\n", class)
	for test := range testsPerClass {
		source += fmt.Sprintf("    [Fact] public void Case%d() => Assert.Equal(%d, %d + 1);\n", test, test+1, test)
	}
	return source + "}\n"
}

func (w workplace) xunit(name string, tests int) {
	check(os.Mkdir(filepath.Join(w.folder, name), 0o755))
	w.write(filepath.Join(name, name+".csproj"), xunitProject)
	for class := range tests / testsPerClass {
		w.write(filepath.Join(name, fmt.Sprintf("Suite%d.cs", class)), xunitClass(class))
	}
}

// The peer has a copy of its own, so that neither side builds into the other's folders.
func (w workplace) dotnetTest(proof string, fill func(workplace), arguments ...string) side {
	twin := workplace{folder: must(os.MkdirTemp(w.shared, ""))}
	fill(w)
	fill(twin)
	side{folder: twin.folder, arguments: []string{"dotnet", "build"}}.sample()
	return side{
		folder:    twin.folder,
		arguments: append([]string{"dotnet", "test"}, arguments...),
		variables: []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_UI_LANGUAGE=en"},
		proof:     proof,
		end:       func() { check(os.RemoveAll(twin.folder)) },
	}
}

func xunitSolution(projects, tests int) func(workplace) {
	return func(w workplace) {
		solution := "<Solution>\n"
		for index := range projects {
			name := fmt.Sprint("Tests", index)
			w.xunit(name, tests)
			solution += fmt.Sprintf("  <Project Path=\"%s/%s.csproj\" />\n", name, name)
		}
		w.write("Shop.slnx", solution+"</Solution>\n")
	}
}

func xunitRerun(w workplace) (assay, peer side) {
	peer = w.dotnetTest("Passed:     1", xunitSolution(1, 100),
		"Tests0", "--filter", "FullyQualifiedName=Shop.Suite0.Case0")
	return w.assayIn(w.folder, "1 passed", "run", "Tests0/Suite0.cs:7"), peer
}

func xunitWarm(w workplace) (assay, peer side) {
	_, peer = xunitRerun(w)
	return w.warmOwner("Suite0 Case0$"), peer
}

func xunitEdit(w workplace) (assay, peer side) {
	assay, peer = xunitRerun(w)
	edits := 0
	editIn := func(place workplace) func() {
		return func() {
			edits++
			source := strings.Replace(xunitClass(0), "1, 0 + 1", fmt.Sprintf("%d, %d + 1", edits+1, edits), 1)
			place.write("Tests0/Suite0.cs", source)
		}
	}
	assay.before, peer.before = editIn(w), editIn(workplace{folder: peer.folder})
	return assay, peer
}

func xunitLibraryEdit(w workplace) (assay, peer side) {
	const file = "Library/Labels.cs"
	fill := func(w workplace) {
		xunitSolution(1, 100)(w)
		reference := `<ProjectReference Include="../Library/Library.csproj" /></ItemGroup>`
		w.write("Tests0/Tests0.csproj", strings.Replace(xunitProject, "</ItemGroup>", reference, 1))
		w.subfolder("Library").write("Library.csproj", xunitProject[:strings.Index(xunitProject, "  <ItemGroup>")]+"</Project>\n")
		w.write(file, "public static class Labels { public static string Cart() => \"cart\"; }\n")
	}
	peer = w.dotnetTest("Passed:     1", fill, "Tests0", "--filter", "FullyQualifiedName=Shop.Suite0.Case0")
	assay = w.assayIn(w.folder, "1 passed", "run", "Tests0/Suite0.cs:7")
	assay.before, peer.before = w.editing(file, `"cart`), workplace{folder: peer.folder}.editing(file, `"cart`)
	return assay, peer
}

func xunitMany(w workplace) (assay, peer side) {
	peer = w.dotnetTest("Passed:  5000", xunitSolution(1, 5000), "Tests0", "--no-build")
	return w.assayIn(w.folder, "5000 passed", "run"), peer
}

// The peer's solution is already built, so it only checks that.
func solutionList(w workplace) (assay, peer side) {
	peer = w.dotnetTest("Shop.Suite9.Case49", xunitSolution(4, 500), "--list-tests")
	assay = w.assayIn(w.folder, "Tests3/Suite9.cs:56", "list")
	assay.before = w.forgetState
	return assay, peer
}
