// Runs a program under coverlet's data collector, as VSTest would run a test host, for
// src/ecosystems/dotnet/expecto/protocol.cpp.
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;
using System.Xml;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.DataCollection;

internal sealed record Order(string Sdk, string Collector, string Settings, string Assembly, string Results, string Hooks, string[] Command);

internal static class CoverletHost
{
    private static int Main(string[] words)
    {
        var order = new Order(words[0], words[1], words[2], words[3], words[4], words[5], words[6..]);
        // The collector has to get the SDK's VSTest, and its own copy of all else.
        AssemblyLoadContext.Default.Resolving += (context, name) =>
        {
            string[] folders = name.Name!.Contains("TestPlatform") ? [order.Sdk] : [order.Collector, order.Sdk];
            string? path = folders.Select(folder => Path.Combine(folder, name.Name + ".dll")).FirstOrDefault(File.Exists);
            return path == null ? null : context.LoadFromAssemblyPath(path);
        };
        using var channel = new Channel();
        return Measurement.Run(order, channel);
    }
}

// Apart from `Main`, which has to run before any of these types is loaded.
internal static class Measurement
{
    public static int Run(Order order, Channel channel)
    {
        Type type = Assembly.Load("coverlet.collector").GetType("Coverlet.Collector.DataCollection.CoverletCoverageCollector", throwOnError: true)!;
        using var collector = (DataCollector)Activator.CreateInstance(type)!;
        var context = new DataCollectionContext((TestCase?)null);
        var events = new Events();
        collector.Initialize(ConfigurationIn(order.Settings), events, new Sink(order.Results), new Log(channel), DataCollectionEnvironmentContext.CreateForLocalEnvironment(context));
        events.Start(new SessionStartEventArgs(context, new Dictionary<string, object?> { ["TestSources"] = new[] { order.Assembly } }));

        var start = new ProcessStartInfo(order.Command[0], order.Command[1..]);
        start.Environment["DOTNET_STARTUP_HOOKS"] = order.Hooks;
        using Process program = Process.Start(start)!;
        program.WaitForExit();
        events.End(new SessionEndEventArgs(context));
        return program.ExitCode;
    }

    private static XmlElement? ConfigurationIn(string settings)
    {
        var document = new XmlDocument();
        document.LoadXml(settings);
        return document.GetElementsByTagName("DataCollector").Cast<XmlElement>()
            .First(each => each.GetAttribute("friendlyName").Equals("XPlat code coverage", StringComparison.OrdinalIgnoreCase))["Configuration"];
    }

    private sealed class Events : DataCollectionEvents
    {
        public override event EventHandler<SessionStartEventArgs>? SessionStart;
        public override event EventHandler<SessionEndEventArgs>? SessionEnd;
        public override event EventHandler<TestHostLaunchedEventArgs>? TestHostLaunched { add { } remove { } }
        public override event EventHandler<TestCaseStartEventArgs>? TestCaseStart { add { } remove { } }
        public override event EventHandler<TestCaseEndEventArgs>? TestCaseEnd { add { } remove { } }

        public void Start(SessionStartEventArgs arguments) => SessionStart?.Invoke(this, arguments);

        public void End(SessionEndEventArgs arguments) => SessionEnd?.Invoke(this, arguments);
    }

    private sealed class Sink(string results) : DataCollectionSink
    {
        public override event AsyncCompletedEventHandler? SendFileCompleted;

        public override void SendFileAsync(FileTransferInformation file)
        {
            string folder = Directory.CreateDirectory(Path.Combine(results, Guid.NewGuid().ToString())).FullName;
            File.Copy(file.Path, Path.Combine(folder, Path.GetFileName(file.Path)));
            SendFileCompleted?.Invoke(this, new AsyncCompletedEventArgs(null, false, file.UserToken));
        }
    }

    private sealed class Log(Channel channel) : DataCollectionLogger
    {
        public override void LogError(DataCollectionContext context, string text) => LogWarning(context, text);

        public override void LogError(DataCollectionContext context, string text, Exception exception) => LogWarning(context, $"{text}: {exception}");

        public override void LogWarning(DataCollectionContext context, string text) => channel.Send("warning", json => json.WriteString("message", text));
    }
}
