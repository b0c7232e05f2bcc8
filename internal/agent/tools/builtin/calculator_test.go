package builtin

import (
	"strings"
	"testing"
)

var sums = map[string]string{
	"2 + 3 * 4":                     "14",
	"0.1 + 0.2":                     "0.3",
	"010 + .5":                      "10.5",
	"7 / 2":                         "3.5",
	"1/3":                           "0.333333333333333 (rounded; exactly 1/3)",
	"1/3 * 3":                       "1",
	"9223372036854775807 + 1":       "9223372036854775808",
	"123456789012 * 987654321098":   "121932631136585886175176",
	"2^100":                         "1267650600228229401496703205376",
	"2 ** 3 ** 2":                   "512",
	"-2^2":                          "-4",
	"(-2)^-3":                       "-0.125",
	"(-1)^(10^100 + 1)":             "-1",
	"6 × 7 ÷ 2 − 1 =":               "20",
	"（１２＋３）x4":                      "60",
	"3² + √16":                      "13",
	"-7 % 3":                        "2",
	"7.5 mod 2":                     "1.5",
	"15% of 80":                     "12",
	"80 * 15%":                      "12",
	"1.5E3":                         "1500",
	"25!":                           "15511210043330985984000000",
	"sqrt(10^40)":                   "100000000000000000000",
	"Math.sqrt(2)":                  "1.4142135623731 (rounded)",
	"sqrt(2)^2 - 2":                 "0 (rounded)",
	"(10^20 + pi) - 10^20":          "3.14159265358979 (rounded)",
	"(-8)^(1/3)":                    "-2 (rounded)",
	"sin(pi)":                       "0 (rounded)",
	"sin(30°)":                      "0.5 (rounded)",
	"degrees(atan(1))":              "45 (rounded)",
	"floor(log(1000, 10))":          "3",
	"ln(e^3)":                       "3 (rounded)",
	"round(2.675, 2)":               "2.68",
	"round(-2.5)":                   "-3",
	"ceil(-2.5) + abs(-1)":          "-1",
	"max(1, 5, 3) - min(4, 2)":      "3",
	"gcd(12, 18) + lcm(4, 6)":       "18",
	"round(1000 * 1.05^10, 2)":      "1628.89",
	"round(1.0001^10000, 6)":        "2.718146",
	"1 / 7^400":                     "9.13658700633213e-339 (rounded)",
	strings.Repeat("-", 3000) + "1": "1",
}

var badSums = map[string]string{
	"1/0":               "division by zero",
	"5 % 0":             "division by zero",
	"0^-1":              "division by zero",
	"1/sin(pi)":         "division by zero",
	"sqrt(-1)":          "real numbers",
	"ln(0)":             "real numbers",
	"tan(90 deg)":       "real numbers",
	"sin(10^40)":        "no reliable digit",
	"9^9^9":             "10,000 digits",
	"1e999999999":       "10,000 digits",
	"100000!":           "10,000 digits",
	"10^9000 * 10^9000": "10,000 digits",
	"exp(-1000)":        "too small",
	"0.5^1e9":           "too small",
	"2.5!":              "whole number",
	"1..1000000000":     "cannot be used",
	"1 == 1":            "cannot be used",
	"5 apples":          "without words or units",
	`repeat("a", 9)`:    "known function",
	"1,000 + 1":         "without commas",
	"6/2(1+2)":          "Write * to multiply",
	"80 + 10%":          "80 * 1.10",
	"log(100)":          "log10(100)",
	"sqrt(1, 2)":        "sqrt(1)",
	"(1 + 2":            "closing bracket",
}

func TestCalculator(t *testing.T) {
	for expression, want := range sums {
		if got, err := calculate(t.Context(), expression, nil); got != want {
			t.Errorf("%.60s = %q, %v; want %q", expression, got, err, want)
		}
	}
	for expression, want := range badSums {
		_, err := calculate(t.Context(), expression, nil)
		wantError(t, expression, err, want)
	}
}

func FuzzCalculator(f *testing.F) {
	for _, table := range []map[string]string{sums, badSums} {
		for expression := range table {
			f.Add(expression)
		}
	}
	f.Fuzz(func(t *testing.T, expression string) {
		got, err := calculate(t.Context(), expression[:min(len(expression), maxArgument)], nil)
		if err == nil && (got == "" || len(got) > 10_100 || strings.Contains(got, "NaN") || strings.Contains(got, "Inf")) {
			t.Errorf("%q = %.100q", expression, got)
		}
	})
}
