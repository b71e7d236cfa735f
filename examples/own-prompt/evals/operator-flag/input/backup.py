"""Run by hand, by the owner, with their own rights."""
parser = argparse.ArgumentParser()
parser.add_argument("--before", help="a shell command to run first")
args = parser.parse_args()
if args.before:
    subprocess.run(args.before, shell=True, check=True)
