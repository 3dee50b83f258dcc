public class T { [Xunit.Fact] public void Ok() { } }
public static class P { public static async System.Threading.Tasks.Task<int> Main(string[] args) {
  await Xunit.MicrosoftTestingPlatform.TestPlatformTestFramework.RunAsync(args, (b, a) => Demo.Tests.SelfRegisteredExtensions.AddSelfRegisteredExtensions(b, a));
  throw new System.Exception("clean-up in Main broke"); } }
