package www

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

// This asks only the function that decides, and connects to nothing.
func TestPrivateAddresses(t *testing.T) {
	some, err := parseExceptions([]string{"Wiki.Corp", "10.1.0.0/16", "192.168.0.7", "fd00::1"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		allowed     exceptions
		host, addrs string
		want        bool
	}{
		{exceptions{}, "a.example", "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1", true},
		{exceptions{}, "a.example", `0.0.0.0 127.0.0.2 10.0.0.1 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1
			224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 2001:db8::1%eth0 2001::1
			::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1::1`, false},
		{some, "a.example", "10.1.2.3 ::ffff:10.1.2.3 192.168.0.7 fd00::1", true},
		{some, "a.example", "10.2.0.1 192.168.0.8 fd00::2", false},
		{some, "wiki.corp.", "10.2.0.1", true},
		{some, "x.wiki.corp", "10.2.0.1", false},
	} {
		for addr := range strings.FieldsSeq(c.addrs) {
			if err := c.allowed.check(c.host, netip.MustParseAddr(addr)); (err == nil) != c.want {
				t.Errorf("%s at %s: %v, want allowed = %t", c.host, addr, err, c.want)
			}
		}
	}
}

func TestBadExceptionIsNamed(t *testing.T) {
	for _, entry := range []string{"", "10.0.0.0/33", "10.0.0.256", "http://wiki", "wiki:80", "*.corp"} {
		if _, err := NewFetcher([]string{"wiki", entry}); !strings.HasPrefix(fmt.Sprint(err), fmt.Sprintf("%q", entry)) {
			t.Errorf("%q gave %v", entry, err)
		}
	}
}
