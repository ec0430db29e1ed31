// Put before every shader. The uniforms are filled in by lighting.py.
uniform vec4 eye;        // where the camera is; w is the time
uniform vec4 screen;     // 2 / the size in pixels, the strength of the vignette, the fog's density
uniform vec4 veil;       // the colour that the edges of the screen fade to; w is its strength in pain
uniform vec4 haze_tint;  // w is the distance at which nothing shows
uniform vec4 moon_tint;  // w is how far dawn has come
uniform vec4 sky_tint;

vec3 haze(vec3 way) {
    float moonward = max(dot(way, MOON), 0.0);
    // Something very large is burning, beyond the hills to the north-east.
    float city = max(dot(way, vec3(0.74, 0.67, -0.08)), 0.0);
    city *= city; city *= city; city *= city;
    return haze_tint.rgb * (0.72 + 0.75 * moonward * moonward * moonward)
        + vec3(0.20, 0.055, -0.02) * city * (1.0 + 2.0 * moon_tint.w) * max(1.0 - 1.8 * way.z, 0.0);
}

float fog_at(vec3 place) {
    float away = distance(place, eye.xyz);
    float low_lying = 0.55 + 0.6 * exp(-max(place.z, -2.0) * 0.16);
    float banks = 1.0 + 0.22 * sin(place.x * 0.07 + eye.w * 0.11) * sin(place.y * 0.06 - eye.w * 0.07);
    return 1.0 - exp(-away * screen.w * low_lying * banks);
}

#ifndef VERTEX
vec3 framed(vec3 colour) {
    vec2 off = gl_FragCoord.xy * screen.xy - 1.0;
    float outward = dot(off, off);
    // Pain keeps to the edges, outside the ring of arcs that point to enemies.
    colour *= 1.0 - outward * screen.z;
    return mix(colour, veil.rgb, smoothstep(0.45, 1.7, outward) * veil.w);
}
#endif
