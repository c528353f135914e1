// the target has no erfc on doubles (f64)
