using Xunit;
public class T {
  [Fact] public void Ok() { }
  [Fact(Explicit=true)] public void Manual() => Assert.Fail("explicit ran");
}
