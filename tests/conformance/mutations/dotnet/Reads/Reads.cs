public class Reads
{
    [Xunit.Fact] public void Log() => Xunit.Assert.Equal("10", File.ReadAllText("../../../limit.log"));
    [Xunit.Fact] public void Hidden() => Xunit.Assert.Equal("10", File.ReadAllText("../../../../.config/limit.txt"));
    [Xunit.Fact] public void Page() => Xunit.Assert.Equal("10", File.ReadAllText("page.html"));
    [Xunit.Fact] public void Mode() => Xunit.Assert.Equal("10", Environment.GetEnvironmentVariable("SHOP_MODE") ?? "10");
}
