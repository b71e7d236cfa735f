test check:
	@got=$$(sh billing/total.sh 1 2); echo "got $$got"; test $$got = 3
deploy:
	touch "$(HOME)/live"
smoke:
	test -f "$(HOME)/live"
undeploy:
	rm "$(HOME)/live"
