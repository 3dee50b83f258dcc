public class L { [Xunit.Fact] public void Live()=>Xunit.Assert.Fail("live ran"); }
