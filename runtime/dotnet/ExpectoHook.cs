// A start-up hook that lists and runs the tests of an Expecto program, for
// src/ecosystems/dotnet/expecto/protocol.cpp. It is compiled against the program's own Expecto.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.ExceptionServices;
using System.Text;
using System.Text.Json;
using System.Threading;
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

// JSON Lines to and from assay. Nothing is buffered, so a crash loses nothing.
internal sealed class Channel : IDisposable
{
    private readonly NetworkStream stream;

    public Channel()
    {
        var socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
        socket.Connect(new UnixDomainSocketEndPoint(Environment.GetEnvironmentVariable("ASSAY_SOCKET")!));
        stream = new NetworkStream(socket);
    }

    public void Dispose() => stream.Dispose();

    public JsonElement Receive() => JsonDocument.Parse(new StreamReader(stream).ReadLine()!).RootElement;

    public void Send(string type, Action<Utf8JsonWriter> writeFields)
    {
        var line = new MemoryStream();
        using (var json = new Utf8JsonWriter(line))
        {
            json.WriteStartObject();
            json.WriteString("type", type);
            writeFields(json);
            json.WriteEndObject();
        }
        line.WriteByte((byte)'\n');
        lock (stream)
        {
            line.WriteTo(stream);
        }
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
    private readonly Watcher watcher;
    private bool hasTests;
    private string? fault;

    public Conductor(Channel channel, JsonElement order)
    {
        this.channel = channel;
        watcher = new Watcher(channel);
        callsMain = order.GetProperty("callsMain").GetBoolean();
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
            bool canTakeOver = ReplaceDefaultFilter(FuncConvert.FromFunc<Test, Test>(Select));
            if (canTakeOver && callsMain)
            {
                code = CallMain();
            }
            if (!hasTests && code != 0)
            {
                fault = $"the program ended with code {code} before assay got its tests from Expecto. If it passes a Filter option, leave that out";
            }
            else if (!hasTests)
            {
                RunMarkedTests(canTakeOver);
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
        object[] arguments = main.GetParameters().Select(_ => Array.Empty<string>()).ToArray();
        return main.Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null) as int? ?? 0;
    }

    private void RunMarkedTests(bool isFiltered)
    {
        Test all = Impl.testFromThisAssembly()?.Value ?? Test.NewTestList(FSharpList<Test>.Empty, FocusState.Normal);
        Tests.runTestsWithCLIArgs(Array.Empty<Tests.CLIArguments>(), Array.Empty<string>(), isFiltered ? all : Select(all));
    }

    // Expecto has no point of extension that works from outside the program. Its default filter is a
    // closure, of which F# keeps the one instance in a read-only field; only IL can set that.
    private static bool ReplaceDefaultFilter(FSharpFunc<Test, Test> filter)
    {
        Type closure = Impl.ExpectoConfig.defaultConfig.filter.GetType();
        FieldInfo? instance = closure.GetField("@_instance", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic);
        if (instance == null)
        {
            return false;
        }
        var setter = new DynamicMethod("Set", null, new[] { typeof(object) }, closure.Module, skipVisibility: true);
        ILGenerator code = setter.GetILGenerator();
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Stsfld, instance);
        code.Emit(OpCodes.Ret);
        setter.CreateDelegate<Action<object>>()(filter);
        return ReferenceEquals(Impl.ExpectoConfig.defaultConfig.filter, filter);
    }

    private Test Select(Test all)
    {
        // A test can run Expecto itself.
        if (watcher.IsBusy)
        {
            return all;
        }
        hasTests = true;
        var selected = new List<Test>();
        var names = new HashSet<string>();
        foreach (FlatTest test in Flatten(all))
        {
            string path = string.Concat(test.name.Select(name => $"{name.Length}:{name}"));
            occurrences[path] = occurrences.GetValueOrDefault(path) + 1;
            // A name can hold half of a surrogate pair, which would not come back as it was sent.
            string id = Convert.ToBase64String(Encoding.UTF8.GetBytes($"{path}@{occurrences[path]}"));
            tests.Add((id, test));
            if (wanted?.Contains(id) == true)
            {
                selected.Add(Rebuild(id, test, names));
            }
        }
        return Test.NewTestList(ListModule.OfSeq(selected), FocusState.Normal);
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

    private Test Rebuild(string id, FlatTest flat, HashSet<string> names)
    {
        Test test = Test.NewSequenced(flat.sequenced, Test.NewTestCase(watcher.Watch(id, flat.test), FocusState.Normal));
        // Expecto runs nothing if two names are equal once it has joined them.
        IEnumerable<string> labels = names.Add(Joined(flat.name)) ? flat.name : flat.name.Append($"#{tests.Count}");
        return labels.Reverse().Aggregate(test, (inner, label) => Test.NewTestLabel(label, inner, FocusState.Normal));
    }

    // An exit in the middle of a test is a crash, which assay knows by this message's absence.
    private void Conclude()
    {
        if (watcher.IsBusy || (!hasTests && fault == null))
        {
            return;
        }
        if (Environment.ExitCode != 0 && wanted != null && !watcher.HasFailures)
        {
            fault ??= $"the program exited with code {Environment.ExitCode}, though no test failed";
        }
        channel.Send("done", json =>
        {
            json.WriteString("fault", fault);
            json.WriteStartArray("tests");
            foreach ((string id, FlatTest test) in wanted == null ? tests : new())
            {
                json.WriteStartObject();
                json.WriteString("id", id);
                json.WriteString("state", test.state.IsNormal ? "Normal" : test.state.IsFocused ? "Focused" : "Pending");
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

// Reports the start, the output and the end of each test. Expecto still runs it, and sees its outcome.
internal sealed class Watcher
{
    private readonly Channel channel;
    private readonly AsyncLocal<string?> current = new();
    private readonly Lazy<bool> redirection;
    private int running;

    public Watcher(Channel channel)
    {
        this.channel = channel;
        // Not before the first test, since Expecto takes the console for itself as it starts.
        redirection = new Lazy<bool>(() =>
        {
            Console.SetOut(new TestOutput(this));
            Console.SetError(new TestOutput(this));
            return true;
        });
    }

    public bool IsBusy => running > 0;
    public bool HasFailures { get; private set; }

    public TestCode Watch(string id, TestCode code) => code switch
    {
        TestCode.Sync sync => TestCode.NewSync(Watch(id, sync.stest)),
        TestCode.SyncWithCancel sync => TestCode.NewSyncWithCancel(Watch(id, sync.stest)),
        TestCode.Async async => TestCode.NewAsync(Watch(id, () => async.atest)),
        TestCode.AsyncFsCheck check => TestCode.NewAsyncFsCheck(
            check.testConfig,
            check.stressConfig,
            FuncConvert.FromFunc((FsCheckConfig config) => Watch(id, () => check.test.Invoke(config)))),
        _ => throw new NotSupportedException($"assay does not know Expecto's {code.GetType().Name}"),
    };

    private FSharpFunc<T, Unit> Watch<T>(string id, FSharpFunc<T, Unit> body) => FuncConvert.FromAction((T argument) =>
    {
        Stopwatch clock = Start(id);
        try
        {
            body.Invoke(argument);
        }
        catch (Exception error)
        {
            End(id, clock, error);
            throw;
        }
        End(id, clock, null);
    });

    private FSharpAsync<Unit> Watch(string id, Func<FSharpAsync<Unit>> body)
    {
        FSharpAsyncBuilder builder = ExtraTopLevelOperators.DefaultAsyncBuilder;
        return builder.Delay(FuncConvert.FromFunc(() =>
        {
            Stopwatch clock = Start(id);
            return builder.Bind(
                FSharpAsync.Catch(builder.Delay(FuncConvert.FromFunc(body))),
                FuncConvert.FromFunc((FSharpChoice<Unit, Exception> outcome) =>
                {
                    Exception? error = (outcome as FSharpChoice<Unit, Exception>.Choice2Of2)?.Item;
                    End(id, clock, error);
                    if (error != null)
                    {
                        ExceptionDispatchInfo.Throw(error);
                    }
                    return builder.Zero();
                }));
        }));
    }

    private Stopwatch Start(string id)
    {
        _ = redirection.Value;
        Interlocked.Increment(ref running);
        current.Value = id;
        channel.Send("start", json => json.WriteString("id", id));
        return Stopwatch.StartNew();
    }

    private void End(string id, Stopwatch clock, Exception? thrown)
    {
        current.Value = null;
        Exception? error = thrown is AggregateException { InnerExceptions.Count: 1 } ? thrown.InnerException : thrown;
        bool hasFailed = error is not (null or IgnoreException);
        if (hasFailed)
        {
            HasFailures = true;
        }
        channel.Send("end", json =>
        {
            json.WriteString("id", id);
            json.WriteString("verdict", hasFailed ? "failed" : error == null ? "passed" : "skipped");
            json.WriteNumber("seconds", clock.Elapsed.TotalSeconds);
            json.WriteString("message", error is null or ExpectoException ? error?.Message : Describe(error));
            json.WriteString("stack", error?.StackTrace);
        });
        Interlocked.Decrement(ref running);
    }

    private static string Describe(Exception error) =>
        $"{error.GetType()}: {error.Message}" + (error.InnerException == null ? "" : $"\n---> {Describe(error.InnerException)}");

    private sealed class TestOutput : TextWriter
    {
        private readonly Watcher watcher;

        public TestOutput(Watcher watcher) => this.watcher = watcher;

        public override Encoding Encoding => Encoding.UTF8;

        public override void Write(char value) => Write(value.ToString());

        public override void Write(char[] buffer, int index, int count) => Write(new string(buffer, index, count));

        public override void Write(string? value) => watcher.channel.Send("output", json =>
        {
            json.WriteString("id", watcher.current.Value);
            json.WriteString("text", value);
        });
    }
}
