# Sourced by the launcher, in a subshell, to make the folder `build`: the jars and their AOT cache.

[[ -d $root/lib ]] || require_maven
lock=$builds/lock
mkdir -p "$builds" || exit

# Commands that start together build once. A link is made atomically, and names who holds it.
until ln -s $$ "$lock" 2>/dev/null; do
  if holder=$(readlink "$lock"); then
    ps -p "$holder" >/dev/null 2>&1 || kill -0 "$holder" 2>/dev/null || rm -f "$lock"
  elif [[ ! -w $builds ]]; then
    echo "Millrace must be built, but $builds cannot be written."
    exit 1
  fi
  sleep 0.2
done
trap 'rm -f "$lock"' EXIT
[[ -e $build/ready ]] && exit

log=$builds/log
work=$builds/work
rm -rf "$build" "$work"
mkdir -p "$build" "$work"
echo "$identity $place" >"$latest"

if [[ -d $root/lib ]]; then
  # Preparing rewrites some of the jars.
  mkdir "$build/lib" && cp "$root"/lib/*.jar "$build/lib" && chmod u+w "$build"/lib/* || exit
else
  echo "Building Millrace. This happens on first use and when its sources change..."
  # A copy is built, so that tests and editors at work in the checkout are not disturbed.
  (cd "$root" && tar -cf - .mvn ./*/pom.xml "${inputs[@]}") | tar -xf - -C "$work" || exit
  if ! (cd "$work" && JAVA_HOME=$jdk mvn --batch-mode --quiet -Dmaven.test.skip -pl cli -am package) >"$log" 2>&1; then
    head -n 40 "$log"
    echo "The build failed. Its whole log is $log"
    exit 1
  fi
  mv "$work/cli/target/lib" "$build/lib" && mv "$work"/cli/target/*.jar "$build/lib" || exit
fi

# Looking for a resource opens each jar up to the one that has it, so those of every run come first.
mkdir "$build"/{first,own} && mv "$build"/lib/sqlite-*.jar "$build/first" && mv "$build"/lib/millrace-*.jar "$build/own" || exit

echo "Preparing for quick starts..."
"$jdk/bin/java" "${options[@]}" dev.millrace.cli.warmup.Warmup unpack "$build" >>"$log" 2>&1 || {
  echo "That failed. See $log"
  exit 1
}
# Makes one layer of the cache, with these options for the JVM.
record() {
  "$jdk/bin/java" "${options[@]}" "${@:2}" dev.millrace.cli.warmup.Warmup "$1" "$work" "$root/examples" >>"$log" 2>&1 || {
    rm -f "$build/$1.jsa"
    echo "That failed, so Millrace will start more slowly. See $log"
    return 1
  }
}
record lower -XX:-AOTRecordTraining "-XX:AOTCacheOutput=$build/lower.jsa" &&
  record upper -XX:TieredStopAtLevel=1 "-XX:SharedArchiveFile=$build/lower.jsa" "-XX:ArchiveClassesAtExit=$build/upper.jsa"
rm -rf "$work"
touch "$build/ready"

# The build before this one stays, since a run that started from it may still be going.
# shellcheck disable=SC2012 # The names are digits.
(cd "$builds" && ls -td ./*-* | tail -n +3 | xargs rm -rf)
