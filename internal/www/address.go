package www

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// exceptions are the private hosts and ranges that the user allows.
type exceptions struct {
	names  []string
	ranges []netip.Prefix
}

// The last label starts with a letter, so that a mistyped address is not taken for a name.
var hostName = regexp.MustCompile(`^([\w-]+\.)*[a-z][\w-]*$`)

func parseExceptions(entries []string) (exceptions, error) {
	var x exceptions
	for _, entry := range entries {
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			x.ranges = append(x.ranges, prefix)
		} else if addr, err := netip.ParseAddr(strings.Trim(entry, "[]")); err == nil {
			x.ranges = append(x.ranges, netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()))
		} else if name := canonical(entry); hostName.MatchString(name) {
			x.names = append(x.names, name)
		} else {
			return exceptions{}, fmt.Errorf("%q is not a host name, an address or a range\n"+
				"hint: write it like wiki.example.com, 10.1.2.3 or 10.0.0.0/8, with no scheme, port or wildcard", entry)
		}
	}
	return x, nil
}

// check decides whether a page of host may be fetched from addr. Nothing else does.
func (x exceptions) check(host string, addr netip.Addr) error {
	addr = addr.WithZone("").Unmap() // no prefix contains an address that has a zone
	target := reached(addr)
	public := (target.Is4() || globalV6.Contains(target)) && !within(special, target)
	if public || within(x.ranges, addr) || within(x.ranges, target) || slices.Contains(x.names, canonical(host)) {
		return nil
	}
	return fmt.Errorf("%s is a private address", addr)
}

// reached is the IPv4 address to which a gateway would pass addr on, or else addr.
func reached(addr netip.Addr) netip.Addr {
	switch b := addr.As16(); {
	case nat64.Contains(addr):
		return netip.AddrFrom4([4]byte(b[12:]))
	case sixToFour.Contains(addr):
		return netip.AddrFrom4([4]byte(b[2:6]))
	}
	return addr
}

func within(ranges []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(addr) })
}

var (
	globalV6  = netip.MustParsePrefix("2000::/3") // leaves out loopback, link-local, unique local and multicast
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")

	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // this network
		netip.MustParsePrefix("10.0.0.0/8"),      // private
		netip.MustParsePrefix("100.64.0.0/10"),   // carrier-grade NAT
		netip.MustParsePrefix("127.0.0.0/8"),     // loopback
		netip.MustParsePrefix("169.254.0.0/16"),  // link-local
		netip.MustParsePrefix("172.16.0.0/12"),   // private
		netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),    // documentation
		netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
		netip.MustParsePrefix("192.168.0.0/16"),  // private
		netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
		netip.MustParsePrefix("198.51.100.0/24"), // documentation
		netip.MustParsePrefix("203.0.113.0/24"),  // documentation
		netip.MustParsePrefix("224.0.0.0/3"),     // multicast, reserved and broadcast
		netip.MustParsePrefix("2001::/23"),       // protocol assignments, with Teredo
		netip.MustParsePrefix("2001:db8::/32"),   // documentation
		netip.MustParsePrefix("3fff::/20"),       // documentation
	}
)
