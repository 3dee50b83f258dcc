module Shop.Specs

open Expecto

let cart: Test =
    testList "Cart.Total" [
        test "20 + 30 = 50" { Expect.equal (Cart.Total(20m, 30m)) 50m "shipping is free" }
        testTheory "adds shipping" [ 0.75m; 49.99m ] <| fun price ->
            Expect.equal (Cart.Total price) (price + 4.99m) "the total"
    ]

[<EntryPoint>]
let main (arguments: string array) : int = runTestsWithCLIArgs [] arguments cart
