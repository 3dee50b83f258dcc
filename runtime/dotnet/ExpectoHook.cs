// A start-up hook that lists and runs the tests of an Expecto program, for
// src/ecosystems/dotnet/expecto/protocol.cpp. It is compiled against the program's own Expecto.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Text.Json;
using Expecto;
using Microsoft.FSharp.Collections;
using Microsoft.FSharp.Control;
using Microsoft.FSharp.Core;

// The runtime looks for this name, outside any namespace.
internal static class StartupHook
{
    public static void Initialize()
    {
        // Programs that the tests start must not load this hook, which comes last.
        const string variable = "DOTNET_STARTUP_HOOKS";
        string hooks = Environment.GetEnvironmentVariable(variable) ?? "";
        Environment.SetEnvironmentVariable(variable, hooks[..Math.Max(hooks.LastIndexOf(':'), 0)]);

        using var channel = new Channel();
        channel.Send("hello", json => json.WriteNumber("process", Environment.ProcessId));
        new Conductor(channel, channel.Receive()).Conduct();
    }
}

// Calls the program's entry point, so that its set-up and its options hold, and takes over the tests
// that it gives to Expecto.
internal sealed class Conductor
{
    private readonly Channel channel;
    private readonly bool callsMain;
    // Null when the tests are only listed.
    private readonly HashSet<string>? wanted;
    private readonly List<(string Id, FlatTest Test)> tests = new();
    private readonly Dictionary<string, int> occurrences = new();
    private readonly List<string> equalNames = new();
    private readonly Watcher watcher;
    // The last that the filter gave back.
    private Test? chosen;
    private bool hasTests;
    private bool hasOwnFilter;
    private bool hasRunAlone;
    private string? fault;
    private string? remark;

    public Conductor(Channel channel, JsonElement order)
    {
        this.channel = channel;
        watcher = new Watcher(channel);
        // Through an adapter, `dotnet test` runs the marked values and never `main`.
        callsMain = order.GetProperty("callsMain").GetBoolean()
            && !(order.GetProperty("hasAdapter").GetBoolean() && Impl.testFromThisAssembly() is not null);
        if (order.TryGetProperty("ids", out JsonElement ids))
        {
            wanted = ids.EnumerateArray().Select(id => id.GetString()!).ToHashSet();
        }
    }

    public void Conduct()
    {
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Conclude();
        int code = 0;
        try
        {
            bool canTakeOver = Internals.ReplaceDefault(config => config.filter, FuncConvert.FromFunc<Test, Test>(Filter));
            if (canTakeOver && callsMain)
            {
                FollowOwnFilters();
                code = CallMain();
            }
            else if (callsMain)
            {
                remark = "with this version of Expecto, assay runs the values marked [<Tests>] and cannot call `main`, whose set-up and options do not hold: use Expecto 10 or later";
            }
            if (hasRunAlone)
            {
                fault = "`main` gives Expecto both a filter and a printer of its own, which keeps assay from following its tests: leave one out, or use `Test.filter`";
            }
            else if (!hasTests && code != 0)
            {
                fault = $"the program ended with code {code} before assay got its tests from Expecto";
            }
            else if (!hasTests)
            {
                code = RunMarkedTests(canTakeOver);
            }
        }
        catch (Exception error)
        {
            fault = $"the program failed outside any test: {error}";
        }
        Environment.Exit(code);
    }

    private static int CallMain()
    {
        MethodInfo main = Assembly.GetEntryAssembly()!.EntryPoint!;
        object[] arguments = main.GetParameters().Select(_ => Environment.GetCommandLineArgs()[1..]).ToArray();
        return main.Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null) as int? ?? 0;
    }

    private int RunMarkedTests(bool isFiltered)
    {
        Test all = Impl.testFromThisAssembly()?.Value ?? ListOf(Array.Empty<Test>());
        // Whether `main` would allow equal names is not known.
        var options = new[] { Tests.CLIArguments.Allow_Duplicate_Names };
        return Tests.runTestsWithCLIArgs(options, Array.Empty<string>(), isFiltered ? all : Filter(all));
    }

    private static Test ListOf(IEnumerable<Test> tests) => Test.NewTestList(ListModule.OfSeq(tests), FocusState.Normal);

    // A test can run Expecto itself.
    private Test Filter(Test all) => watcher.IsBusy ? all : chosen = ListOf(Select(all));

    // An option such as `Filter` takes the place of the default filter. The default printer still
    // sees what that has left, just before it runs.
    private void FollowOwnFilters()
    {
        FSharpFunc<Test, FSharpAsync<Unit>> announce = Impl.ExpectoConfig.defaultConfig.printer.beforeRun;
        Internals.ReplaceDefault(config => config.printer.beforeRun, FuncConvert.FromFunc((Test all) =>
        {
            if (!watcher.IsBusy && !ReferenceEquals(all, chosen) && all is Test.TestList list)
            {
                List<Test> selected = Select(all);
                if (!hasOwnFilter)
                {
                    selected.AddRange(MarkedTests().Where(each => wanted?.Contains(each.Id) == true).Select(Watched));
                }
                hasOwnFilter = true;
                Internals.Refill(list, ListModule.OfSeq(selected));
            }
            return announce.Invoke(all);
        }));
        Tests.afterRunTests(FuncConvert.FromAction(() => hasRunAlone |= !hasTests));
    }

    // A name can hold half of a surrogate pair, which would not come back as it was sent.
    private static string IdOf(FlatTest test, Dictionary<string, int> occurrences, string kind)
    {
        string path = string.Concat(test.name.Select(name => $"{name.Length}:{name}"));
        occurrences[path] = occurrences.GetValueOrDefault(path) + 1;
        return Convert.ToBase64String(Encoding.UTF8.GetBytes($"{path}@{kind}{occurrences[path]}"));
    }

    // With the ids that they have if the program's filter leaves them out.
    private static List<(string Id, FlatTest Test)> MarkedTests()
    {
        var seen = new Dictionary<string, int>();
        Test all = Impl.testFromThisAssembly()?.Value ?? ListOf(Array.Empty<Test>());
        return TestModule.toTestCodeList(all).Select(test => (IdOf(test, seen, "filtered"), test)).ToList();
    }

    private List<Test> Select(Test all)
    {
        hasTests = true;
        List<(string Id, FlatTest Test)> found = Flatten(all).Select(test => (IdOf(test, occurrences, ""), test)).ToList();
        tests.AddRange(found);
        HashSet<string> shared = found.GroupBy(each => Joined(each.Test.name)).Where(same => same.Count() > 1).Select(same => same.Key).ToHashSet();
        equalNames.AddRange(shared);
        var selected = new List<Test>();
        foreach ((string Id, FlatTest Test) each in wanted == null ? new() : found)
        {
            if (wanted!.Contains(each.Id))
            {
                selected.Add(Watched(each));
            }
            else if (shared.Contains(Joined(each.Test.name)))
            {
                // It is for Expecto to say whether equal names may be, so it has to see them.
                selected.Add(Named(each.Test, Test.NewTestCase(each.Test.test, FocusState.Pending)));
            }
        }
        return selected;
    }

    // `Test.filter` and `Test.shuffle` join each name into one. The marked tests still have its parts.
    private static IEnumerable<FlatTest> Flatten(Test all)
    {
        FSharpList<FlatTest> flat = TestModule.toTestCodeList(all);
        if (flat.Any(test => test.name.Length != 1) || Impl.testFromThisAssembly()?.Value is not Test marked)
        {
            return flat;
        }
        ILookup<string, FSharpList<string>> parts = TestModule.toTestCodeList(marked)
            .Select(test => test.name)
            .Distinct()
            .ToLookup(Joined);
        return flat.Select(test => parts[Joined(test.name)].ToArray() is [var name]
            ? new FlatTest(name, test.test, test.state, test.focusOn, test.sequenced)
            : test);
    }

    private static string Joined(FSharpList<string> name) => string.Join('.', name).Replace('/', '.');

    private Test Watched((string Id, FlatTest Test) each) =>
        Named(each.Test, Test.NewSequenced(each.Test.sequenced, Test.NewTestCase(watcher.Watch(each.Id, each.Test.test), FocusState.Normal)));

    private static Test Named(FlatTest flat, Test test) =>
        flat.name.Reverse().Aggregate(test, (inner, label) => Test.NewTestLabel(label, inner, FocusState.Normal));

    private IEnumerable<(string Id, FlatTest Test, string State)> Listing()
    {
        HashSet<string> kept = tests.Select(each => Joined(each.Test.name)).ToHashSet();
        return tests
            .Select(each => (each.Id, each.Test, each.Test.state.IsNormal ? "Normal" : each.Test.state.IsFocused ? "Focused" : "Pending"))
            .Concat((hasOwnFilter ? MarkedTests() : new())
                .Where(each => !kept.Contains(Joined(each.Test.name)))
                .Select(each => (each.Id, each.Test, each.Test.state.IsPending ? "Pending" : "Filtered")));
    }

    // An exit in the middle of a test is a crash, which assay knows by this message's absence.
    private void Conclude()
    {
        watcher.AwaitReports();
        if (watcher.IsBusy || (!hasTests && fault == null))
        {
            return;
        }
        if (Environment.ExitCode != 0 && wanted != null && !watcher.HasFailures)
        {
            fault ??= equalNames.Count > 0 && !watcher.HasStarted
                ? $"Expecto found duplicated test names, and ran no test: {string.Join(", ", equalNames)}. Rename them, or give it the option Allow_Duplicate_Names"
                : $"the program exited with code {Environment.ExitCode}, though no test failed";
        }
        channel.Send("done", json =>
        {
            json.WriteString("fault", fault);
            json.WriteString("remark", remark);
            json.WriteStartArray("tests");
            foreach ((string id, FlatTest test, string state) in wanted == null ? Listing().ToList() : new())
            {
                json.WriteStartObject();
                json.WriteString("id", id);
                json.WriteString("state", state);
                json.WriteStartArray("path");
                foreach (string name in test.name)
                {
                    json.WriteStringValue(name);
                }
                json.WriteEndArray();
                json.WriteEndObject();
            }
            json.WriteEndArray();
        });
    }
}
