module Main
open Expecto
[<Tests>]
let a = testList "a" [ test "passes" { () } ]
[<Tests>]
let b = testList "b" [ test "fails" { failtest "broken" } ]
[<EntryPoint>]
let main argv = runTestsWithCLIArgs [] argv a
