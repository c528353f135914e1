// Newton's method by automatic differentiation: templates, operators, references and a lambda.
template <typename T> struct Dual {
    T value, slope;
    Dual(T value, T slope = 0) : value(value), slope(slope) {}
    Dual operator+(const Dual &other) const { return {value + other.value, slope + other.slope}; }
    Dual operator*(const Dual &other) const {
        return {value * other.value, value * other.slope + slope * other.value};
    }
};

template <int Steps, typename Function> float solve(Function function, float guess) {
    for (int step = 0; step < Steps; step++) {
        Dual<float> result = function(Dual<float>(guess, 1));
        guess -= result.value / result.slope;
    }
    return guess;
}

kernel void dual_numbers(global float *targets) {
    global float &target = targets[get_global_id(0)];
    const float terms[] = {1, 0, 2, -target};
    auto cubic = [&](const Dual<float> &x) {
        Dual<float> sum(0);
        for (float term : terms)
            sum = sum * x + Dual<float>(term);
        return sum;
    };
    target = solve<12>(cubic, 1);
}
