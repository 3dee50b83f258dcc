static class Copied { public const string Limit = "10"; }
