using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Expecto;
using Expecto.Logging;
using Microsoft.FSharp.Control;
using Microsoft.FSharp.Core;

// Reports the start, the output and the end of each test. Expecto still runs it, and sees its outcome.
internal sealed class Watcher
{
    private readonly Channel channel;
    private readonly AsyncLocal<Running?> current = new(change =>
    {
        change.PreviousValue?.Leave();
        change.CurrentValue?.Enter();
    });
    private readonly ConcurrentBag<Task> reports = new();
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
            Internals.ListenToLoggers(Log);
            return true;
        });
    }

    public bool IsBusy => running > 0;
    public bool HasStarted => redirection.IsValueCreated;
    public bool HasFailures { get; private set; }

    public void AwaitReports() => Task.WaitAll(reports.ToArray());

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
        Running test = Start(id);
        try
        {
            body.Invoke(argument);
        }
        catch (Exception error)
        {
            End(test, error);
            throw;
        }
        End(test, null);
    });

    private FSharpAsync<Unit> Watch(string id, Func<FSharpAsync<Unit>> body)
    {
        FSharpAsyncBuilder builder = ExtraTopLevelOperators.DefaultAsyncBuilder;
        return builder.Delay(FuncConvert.FromFunc(() =>
        {
            Running test = Start(id);
            return builder.Bind(
                FSharpAsync.Catch(builder.Delay(FuncConvert.FromFunc(body))),
                FuncConvert.FromFunc((FSharpChoice<Unit, Exception> outcome) =>
                {
                    Exception? error = (outcome as FSharpChoice<Unit, Exception>.Choice2Of2)?.Item;
                    End(test, error);
                    if (error != null)
                    {
                        ExceptionDispatchInfo.Throw(error);
                    }
                    return builder.Zero();
                }));
        }));
    }

    private Running Start(string id)
    {
        _ = redirection.Value;
        Interlocked.Increment(ref running);
        channel.Send("start", json => json.WriteString("id", id));
        return current.Value = new Running(id);
    }

    private void Log(Message message)
    {
        if (current.Value != null)
        {
            Logger target = new TextWriterTarget(message.name, LogLevel.Verbose, new TestOutput(this), null);
            FSharpAsync.StartImmediate(target.log(message.level, FuncConvert.FromFunc((LogLevel _) => message)), null);
        }
    }

    private void End(Running test, Exception? thrown)
    {
        double seconds = test.Clock.Elapsed.TotalSeconds;
        current.Value = null;
        Exception? error = thrown is AggregateException { InnerExceptions.Count: 1 } ? thrown.InnerException : thrown;
        bool hasFailed = error is not (null or IgnoreException);
        if (hasFailed)
        {
            HasFailures = true;
        }
        void Report() => channel.Send("end", json =>
        {
            json.WriteString("id", test.Id);
            json.WriteString("verdict", hasFailed ? "failed" : error == null ? "passed" : "skipped");
            json.WriteNumber("seconds", seconds);
            json.WriteString("message", error is null or ExpectoException ? error?.Message : Describe(error));
            json.WriteString("stack", error?.StackTrace);
        });
        reports.Add(test.Settle().ContinueWith(_ => Report(), TaskContinuationOptions.ExecuteSynchronously));
        Interlocked.Decrement(ref running);
    }

    private static string Describe(Exception error) =>
        $"{error.GetType()}: {error.Message}" + (error.InnerException == null ? "" : $"\n---> {Describe(error.InnerException)}");

    // Counts the threads that work for a test. Expecto's loggers write from the thread pool, often
    // after the test that called them has ended.
    private sealed class Running(string id)
    {
        // A test can also leave work behind that never ends.
        private static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);
        private int entries;
        private int exits;

        public string Id => id;
        public Stopwatch Clock { get; } = Stopwatch.StartNew();

        public void Enter() => Interlocked.Increment(ref entries);

        public void Leave() => Interlocked.Increment(ref exits);

        // Ends once the pool has gone through its queue without doing anything for the test.
        public async Task Settle()
        {
            TimeSpan limit = Clock.Elapsed + Patience;
            for (int seen = -1; seen != Volatile.Read(ref entries) && Clock.Elapsed < limit;)
            {
                seen = Volatile.Read(ref exits);
                await Task.Factory.StartNew(() => Task.Delay(1), default, TaskCreationOptions.PreferFairness, TaskScheduler.Default).Unwrap();
            }
        }
    }

    private sealed class TestOutput : TextWriter
    {
        private readonly Watcher watcher;

        public TestOutput(Watcher watcher) => this.watcher = watcher;

        public override Encoding Encoding => Encoding.UTF8;

        public override void Write(char value) => Write(value.ToString());

        public override void Write(char[] buffer, int index, int count) => Write(new string(buffer, index, count));

        public override void Write(string? value) => watcher.channel.Send("output", json =>
        {
            json.WriteString("id", watcher.current.Value?.Id);
            json.WriteString("text", value);
        });
    }
}
