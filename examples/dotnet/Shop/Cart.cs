namespace Shop;

public static class Cart
{
    private const decimal Shipping = 4.99m;
    private const decimal FreeShippingFrom = 50m;

    public static decimal Total(params decimal[] prices)
    {
        decimal sum = prices.Sum();
        return sum is 0 or >= FreeShippingFrom ? sum : sum + Shipping;
    }
}
