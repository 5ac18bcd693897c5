package probes_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ssistune/ssistune/probes"
)

func ExampleProfile() {
	host, err := probes.Profile(context.Background(), probes.Options{Quick: true})
	if err != nil {
		log.Fatal(err)
	}
	lowest := host.Ceilings[0]
	fmt.Printf("%s allows %d rows a second (%s)\n", lowest.Resource, lowest.RowsPerSecond, lowest.Basis)
}
