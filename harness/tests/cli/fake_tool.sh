#!/bin/sh
# Stands in for each system tool that scripts/drivers.sh calls, under that tool's name.
case ${0##*/} in
id) echo "$FAKE_USER_ID" ;;
ldconfig)
    for name in $FAKE_LIBRARIES; do
        printf '\t%s (libc6,x86-64) => %s/%s\n' "$name" "$FAKE_ROOT" "$name"
    done
    ;;
sudo)
    printf 'sudo ' >>"$FAKE_ROOT/log"
    exec "$@"
    ;;
apt-cache) [ "$FAKE_SYSTEM" = debian ] && echo "Package: $2" ;;
apt-get)
    echo "$DEBIAN_FRONTEND apt-get $*" >>"$FAKE_ROOT/log"
    echo 'Reading package lists...'
    case " $* " in *" $FAKE_FAILURE "*) exit 100 ;; esac
    ;;
esac
