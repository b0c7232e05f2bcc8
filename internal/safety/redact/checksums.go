package redact

import (
	"fmt"
	"strconv"
	"strings"
)

// validCard is Luhn's check, which a round number passes by chance.
func validCard(m string) bool {
	digits, sum := strings.NewReplacer(" ", "", "-", "").Replace(m), 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2/10 + d*2%10
		}
		sum += d
	}
	return sum%10 == 0 && (digits != m || !endsIn(m, "000"))
}

func validISBN10(m string) bool {
	sum := 0
	for i := range len(m) {
		sum += (10 - i) * int(m[i]-'0')
	}
	return len(m) == 10 && countDigits(m) == 10 && sum%11 == 0
}

func validIBAN(m string) bool {
	m = strings.ReplaceAll(m, " ", "")
	rest := 0
	for _, r := range m[4:] + m[:4] {
		digit, _ := strconv.ParseInt(string(r), 36, 0)
		rest, _ = strconv.Atoi(fmt.Sprintf("%d%d", rest, digit))
		rest %= 97
	}
	return rest == 1
}

func validDNI(m string) bool {
	n, err := strconv.Atoi(m[:8])
	return err == nil && "trwagmyfpdxbnjzsqvhlcke"[n%23] == m[len(m)-1] && !endsIn(m[:8], "000")
}
