sum=1
for n; do sum=$((sum + n)); done
echo $sum
