package gate

import (
	"net/netip"
	"strings"
	"testing"
)

func TestAddressRule(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "1.1.1.1 172.15.255.255 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:1.1.1.1 64:ff9b::101:101",
		false: `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192
			198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1
			64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2606:4700::1%eth0`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("isPublic(%s) = %v", address, !want)
			}
		}
	}
	if !isOwn(netip.MustParseAddr("127.0.0.1")) || isOwn(netip.MustParseAddr("1.1.1.1")) {
		t.Error("isOwn does not know this computer")
	}
}
