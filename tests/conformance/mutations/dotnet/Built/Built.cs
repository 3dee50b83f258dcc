public class Built
{
#if STRICT
    const int Defined = 11;
#else
    const int Defined = 10;
#endif
    [Xunit.Fact] public void Generated() => Xunit.Assert.Equal("10", $"{Made.Limit}");
    [Xunit.Fact] public void Copy() => Xunit.Assert.Equal("10", $"{Copied.Limit}");
    [Xunit.Fact] public void Flag() => Xunit.Assert.Equal("10", $"{Defined}");
    [Xunit.Fact] public void Sibling() => Xunit.Assert.Equal("10", Lib.Limit);
}
