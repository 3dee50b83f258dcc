public class U { [Xunit.Fact] public void Ok(){} }
