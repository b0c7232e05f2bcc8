package redact

import (
	"strconv"
	"strings"
)

func luhn(m string) bool {
	digits, sum := digitsOf(m), 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2/10 + d*2%10
		}
		sum += d
	}
	return sum%10 == 0
}

func validISBN10(digits string) bool {
	sum := 0
	for i := range len(digits) {
		sum += (10 - i) * int(digits[i]-'0')
	}
	return len(digits) == 10 && sum%11 == 0
}

func validIBAN(m string) bool {
	m = strings.ReplaceAll(m, " ", "")
	rest := 0
	for _, r := range m[4:] + m[:4] {
		if isDigit(r) {
			rest = (rest*10 + int(r-'0')) % 97
		} else {
			rest = (rest*100 + int(r-'a') + 10) % 97
		}
	}
	return rest == 1
}

func validDNI(m string) bool {
	n, err := strconv.Atoi(m[:8])
	return err == nil && "trwagmyfpdxbnjzsqvhlcke"[n%23] == m[len(m)-1] && !endsIn(m[:8], "000")
}
