sum=0
for n; do sum=$((sum + n)); done
echo $sum
