using System;
using System.Reflection;
using System.Reflection.Emit;
using Expecto;
using Expecto.Logging;
using Microsoft.FSharp.Collections;
using Microsoft.FSharp.Control;
using Microsoft.FSharp.Core;

// Expecto has no point of extension that works from outside the program, so these reach into it.
internal static class Internals
{
    private const BindingFlags Any = BindingFlags.Static | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    // Each default is a closure, of which F# keeps the one instance in a read-only field; only IL can
    // set that. Before version 10, Expecto makes a new one each time.
    public static bool ReplaceDefault<T>(Func<Impl.ExpectoConfig, T> read, T replacement) where T : class
    {
        Type closure = read(Impl.ExpectoConfig.defaultConfig).GetType();
        FieldInfo? instance = closure.GetField("@_instance", Any);
        if (instance == null)
        {
            return false;
        }
        var setter = new DynamicMethod("Set", null, new[] { typeof(object) }, closure.Module, skipVisibility: true);
        ILGenerator code = setter.GetILGenerator();
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Stsfld, instance);
        code.Emit(OpCodes.Ret);
        setter.CreateDelegate<Action<object>>()(replacement);
        return ReferenceEquals(read(Impl.ExpectoConfig.defaultConfig), replacement);
    }

    // Changes a list that Expecto is about to run.
    public static void Refill(Test.TestList list, FSharpList<Test> tests) =>
        Array.Find(typeof(Test.TestList).GetFields(Any), field => field.FieldType == typeof(FSharpList<Test>))!.SetValue(list, tests);

    // Shows `see` each message that the program's loggers let through. They still write it.
    public static void ListenToLoggers(Action<Message> see)
    {
        object? cell = typeof(Global).GetProperty("cfgD", Any)?.GetValue(null);
        if (cell?.GetType().GetProperty("cell", Any)?.GetValue(cell) is LoggingConfig config)
        {
            Global.initialise(new LoggingConfig(
                config.timestamp,
                FuncConvert.FromFunc<string[], Logger>(name => new Listener(config.getLogger.Invoke(name), see)),
                config.consoleSemaphore));
        }
    }

    private sealed class Listener(Logger inner, Action<Message> see) : Logger
    {
        public string[] name => inner.name;

        public FSharpAsync<Unit> log(LogLevel level, FSharpFunc<LogLevel, Message> make) => inner.log(level, Seen(make));

        public FSharpAsync<Unit> logWithAck(LogLevel level, FSharpFunc<LogLevel, Message> make) => inner.logWithAck(level, Seen(make));

        private FSharpFunc<LogLevel, Message> Seen(FSharpFunc<LogLevel, Message> make) => FuncConvert.FromFunc((LogLevel level) =>
        {
            Message message = make.Invoke(level);
            see(message);
            return message;
        });
    }
}
