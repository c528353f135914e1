// Prices options in double precision, with library functions that return through pointers.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

static double normal(double x) { return erfc(-x * M_SQRT1_2) / 2; }

kernel void option_prices(global const double2 *quotes, global double4 *prices, double rate) {
    double2 quote = quotes[get_global_id(0)];
    double spot = quote.x * 100, years = quote.y, spread = 0.3 * sqrt(years), whole;
    double d = (log(spot / 90) + rate * years) / spread + spread / 2;
    double call = spot * normal(d) - 90 * exp(-rate * years) * normal(d - spread);
    int exponent;
    double fraction = modf(call, &whole), mantissa = frexp(spot, &exponent);
    prices[get_global_id(0)] = (double4)(whole, fraction, ldexp(mantissa, exponent - 1), pow(spot, rate));
}
