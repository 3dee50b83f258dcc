public class Tests {
    [Xunit.Fact] public void SeesItsSource() => Xunit.Assert.Contains("first", System.IO.File.ReadAllText("source.txt"));
}
