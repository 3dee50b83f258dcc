using Xunit;

namespace Shop;

public class Cart
{
    [Fact] public void Passes() { }
    [Fact] public void Fails() => Assert.Fail("broken");
    [Fact(Skip = "not yet")] public void Skips() { }
}
