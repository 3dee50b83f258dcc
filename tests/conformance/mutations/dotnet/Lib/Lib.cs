public static class Lib { public static string Limit => "10"; }
