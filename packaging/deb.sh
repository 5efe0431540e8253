#!/bin/sh
# usage: deb.sh VERSION SOVERSION WORK OUT
# Makes a package in OUT of the files that are installed under WORK/debian/sitemapper.
set -eu
umask 022

version=$1
soversion=$2
out=$(realpath "$4")
project=$(realpath "$(dirname "$0")/..")
cd "$3"
root=debian/sitemapper
docs=$root/usr/share/doc/sitemapper

# The dpkg tools read these two from a source package's debian folder.
cp "$project/packaging/control" debian/control
cat >debian/changelog <<END
sitemapper ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END

install -D -m 644 "$project/LICENSE" $docs/copyright
# The map's script holds d3-hierarchy, whose licence must go with it.
install -m 644 /usr/share/doc/node-d3-hierarchy/copyright $docs/copyright.d3-hierarchy
install -m 644 debian/changelog $docs/changelog
install -D -m 644 -t $docs/examples "$project"/examples/*
gzip -9n $docs/changelog $root/usr/share/man/man1/sitemapper.1

set -- $root/usr/bin/sitemapper $root/usr/lib/*/libsitemapper.so."$soversion.$version"
strip --strip-unneeded --remove-section=.comment "$@"
strip --strip-debug $root/usr/lib/*/libsitemapper.a

mkdir $root/DEBIAN
echo "libsitemapper $soversion sitemapper (>= $version)" >$root/DEBIAN/shlibs
echo "activate-noawait ldconfig" >$root/DEBIAN/triggers
(cd $root && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-shlibdeps "$@"
dpkg-gencontrol -P$root
find $root -type d -exec chmod 755 {} +
dpkg-deb --root-owner-group --build $root "$out"
