import L from 'leaflet';
import 'leaflet/dist/leaflet.css';
import { useEffect, useRef, useState } from 'react';
import { counted } from '../../format';
import { colourOf, useTheme } from '../../shell/theme';
import './fence-map.css';
import type { Fence, Point } from './queries';

interface MapSettings {
  readonly mapTiles?: string;
}

const settings = fetch('/console.json').then(
  (response) => response.json() as Promise<MapSettings>,
  (): MapSettings => ({}),
);

/** A fence with what it was learned from. The fence must have an address. */
export default function FenceMap({ fence }: { fence: Fence }) {
  const element = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<L.Map>();
  const theme = useTheme();

  useEffect(() => {
    const created = L.map(element.current!, {
      preferCanvas: true,
      attributionControl: false,
      scrollWheelZoom: false,
      zoomAnimation: false,
      zoomSnap: 0.1,
      maxZoom: 20,
    });
    L.control.scale({ imperial: false }).addTo(created);
    created.on('focus', () => created.scrollWheelZoom.enable());
    created.on('blur', () => created.scrollWheelZoom.disable());
    let removed = false;
    void settings.then(({ mapTiles }) => {
      if (!mapTiles || removed) return;
      // The server has checked that the host is letters, digits, dots and hyphens, so it is safe as HTML.
      L.control.attribution({ prefix: `Tiles from ${new URL(mapTiles).hostname}` }).addTo(created);
      L.tileLayer(mapTiles, { maxNativeZoom: 18, maxZoom: 20 }).addTo(created);
    });
    setMap(created);
    return () => {
      removed = true;
      created.remove();
    };
  }, []);

  // Relearning keeps the view where it is, so that the change can be seen.
  useEffect(() => {
    const bounds = positions(fence)(fence.address!).toBounds(2 * fence.settings.fallbackRadiusMeters);
    const outline = outlineOf(fence);
    map?.fitBounds(outline ? bounds.extend(outline.getBounds()) : bounds, {
      padding: [12, 12],
      animate: false,
    });
  }, [map, fence.location]);

  useEffect(() => {
    if (!map) return;
    const drawn = L.layerGroup(layersOf(fence)).addTo(map);
    return () => void drawn.remove();
  }, [map, fence, theme]);

  return <div ref={element} className="map" role="application" aria-label="Map of the fence" />;
}

function layersOf(fence: Fence): L.Layer[] {
  const at = positions(fence);
  const address = at(fence.address!);
  const [accent, amber, violet, muted, surface] = ['accent', 'amber', 'violet', 'muted', 'surface'].map(
    (token) => colourOf(token),
  );
  const { clusters = [], sample = [] } = fence.evidence ?? {};
  const inert = { interactive: false };
  const dashes = { ...inert, color: amber, weight: 1.5, dashArray: '6 5' };
  return [
    L.circle(address, { ...dashes, radius: fence.settings.fallbackRadiusMeters, fillOpacity: 0.04 }),
    outlineOf(fence)?.setStyle({ color: accent, weight: 2, fillOpacity: 0.14 }),
    ...sample.map((ping) => {
      const fillColor = ping.cluster === null ? muted : clusters[ping.cluster]?.used ? accent : violet;
      return L.circleMarker(at(ping), { ...inert, radius: 2, stroke: false, fillColor, fillOpacity: 0.6 });
    }),
    fence.center && L.polyline([address, at(fence.center)], { ...dashes, weight: 1, dashArray: '2 4' }),
    ...clusters.map(({ center, pings, shipments, used }) =>
      L.circleMarker(at(center), { radius: 14, stroke: false, fillOpacity: 0 }).bindTooltip(
        text(`${used ? 'Used' : 'Not used'}: ${counted(pings, 'ping')} of ${counted(shipments, 'shipment')}`),
      ),
    ),
    L.circleMarker(address, {
      radius: 6,
      color: amber,
      weight: 3,
      fillColor: surface,
      fillOpacity: 1,
    }).bindTooltip(text(`Address of ${fence.name ?? fence.location}`), {
      permanent: true,
      direction: fence.center && at(fence.center).lat > address.lat ? 'bottom' : 'top',
    }),
  ].filter((layer) => layer != null);
}

function outlineOf(fence: Fence): L.GeoJSON | null {
  const at = positions(fence);
  const coordsToLatLng = ([longitude, latitude]: number[]) => at({ latitude, longitude });
  return fence.geometry && L.geoJSON(fence.geometry, { interactive: false, coordsToLatLng });
}

/** Places points on the address's side of the antimeridian, so that a yard across it stays in one piece. */
const positions =
  ({ address }: Fence) =>
  ({ latitude, longitude }: Point) =>
    L.latLng(latitude, longitude + 360 * Math.round((address!.longitude - longitude) / 360));

/** Leaflet reads a string as HTML, so words go to it as an element. */
const text = (textContent: string) => Object.assign(document.createElement('span'), { textContent });
