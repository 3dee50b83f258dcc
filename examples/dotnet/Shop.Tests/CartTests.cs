using Xunit;

namespace Shop.Tests;

public class CartTests
{
    [Fact(DisplayName = "An empty cart costs 0.00")]
    public void Empty() => Assert.Equal(0m, Cart.Total());

    [Theory]
    [InlineData(0.75, 5.74)]
    [InlineData(50, 50)]
    public void AddsShipping(decimal price, decimal total) => Assert.Equal(total, Cart.Total(price));
}
